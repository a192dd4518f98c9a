module example.com/metricc.git

go 1.26.0

require (
	github.com/expr-lang/expr v1.18.1
	golang.org/x/sys v0.50.0
)

require github.com/BurntSushi/toml v1.6.0 // indirect
