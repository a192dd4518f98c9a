package text

import (
	"io"

	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/report/sheet"
)

// WriteAnnotation writes annotated source as plain text.
func WriteAnnotation(out io.Writer, a *analysis.Annotation, terminal Terminal) error {
	d := newPlainDrawing(terminal)
	d.drawSheet(sheet.Annotation(a))
	_, err := d.WriteTo(out)
	return err
}
