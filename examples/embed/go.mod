module example.com/embed

go 1.26.0

require example.com/metricc.git v0.0.0

require (
	github.com/BurntSushi/toml v1.6.0 // indirect
	github.com/expr-lang/expr v1.18.1 // indirect
	golang.org/x/sys v0.51.0 // indirect
)

replace example.com/metricc.git => ../..
