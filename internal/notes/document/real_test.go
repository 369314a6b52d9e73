//go:build real

package document

import (
	"os"
	"testing"
)

// onePagePDF has no cross-reference table, which pdftotext rebuilds.
const onePagePDF = `%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]/Contents 4 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length 37>> stream
BT /F 12 Tf 9 99 Td (Rent 3500) Tj ET
endstream endobj
trailer <</Root 1 0 R>>
`

func TestRealPDFGoesThroughPdftotextWhereItIsInstalled(t *testing.T) {
	path := writeFile(t, "a.pdf", []byte(onePagePDF))
	wantText(t, Reader{Env: []string{"PATH=" + os.Getenv("PATH")}}, path, "Rent 3500\n")
	if (Reader{Env: []string{"PATH=" + t.TempDir()}}).Reads(path) {
		t.Error("a PDF is read with nothing installed")
	}
}
