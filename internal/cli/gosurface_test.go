package cli_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"strings"
	"testing"

	"example.com/metricc.git/internal/testenv"
)

// signature leaves out the names of the parameters, which are free to change.
func signature(f *ast.FuncType) string { return typeList(f.Params) + " " + typeList(f.Results) }

func typeList(fields *ast.FieldList) string {
	if fields == nil {
		return "()"
	}
	var each []string
	for _, field := range fields.List {
		for range max(1, len(field.Names)) {
			each = append(each, types.ExprString(field.Type))
		}
	}
	return "(" + strings.Join(each, ", ") + ")"
}

func goSurface(t *testing.T) (lines []string) {
	for _, name := range []string{"expr", "catalog", "counts", "."} {
		for _, path := range testenv.Must(filepath.Glob("../../" + name + "/*.go"))(t) {
			file := testenv.Must(parser.ParseFile(token.NewFileSet(), path, nil, 0))(t)
			if strings.HasSuffix(path, "_test.go") || !ast.FileExports(file) {
				continue
			}
			for node := range ast.Preorder(file) {
				for _, line := range declared(node) {
					lines = append(lines, "go "+file.Name.Name+" "+line)
				}
			}
		}
	}
	return lines
}

func declared(node ast.Node) (lines []string) {
	switch n := node.(type) {
	case *ast.FuncDecl:
		if n.Recv == nil {
			return []string{"func " + n.Name.Name + signature(n.Type)}
		}
		receiver := types.ExprString(n.Recv.List[0].Type)
		if ast.IsExported(strings.TrimPrefix(receiver, "*")) {
			return []string{"func (" + receiver + ") " + n.Name.Name + signature(n.Type)}
		}
	case *ast.GenDecl:
		for _, spec := range n.Specs {
			if values, ok := spec.(*ast.ValueSpec); ok {
				lines = append(lines, declaredValues(n.Tok, values)...)
			}
		}
	case *ast.TypeSpec:
		fields, isStruct := n.Type.(*ast.StructType)
		if !isStruct {
			return []string{"type " + n.Name.Name + " " + types.ExprString(n.Type)}
		}
		lines = []string{"type " + n.Name.Name + " struct"}
		for _, field := range fields.Fields.List {
			if field.Names == nil {
				lines = append(lines, "type "+n.Name.Name+" embeds "+types.ExprString(field.Type))
			}
			for _, name := range field.Names {
				lines = append(lines, "field "+n.Name.Name+"."+name.Name+" "+types.ExprString(field.Type))
			}
		}
	}
	return lines
}

// declaredValues lists constants or variables. .ci/api checks the values that are not spelled out here.
func declaredValues(keyword token.Token, spec *ast.ValueSpec) (lines []string) {
	for i, name := range spec.Names {
		if !name.IsExported() {
			continue
		}
		line := keyword.String() + " " + name.Name
		if keyword == token.CONST && spec.Type != nil {
			line += " " + types.ExprString(spec.Type) + " = " + types.ExprString(spec.Values[i])
		}
		lines = append(lines, line)
	}
	return lines
}
