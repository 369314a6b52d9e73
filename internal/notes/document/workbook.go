package document

import (
	"fmt"
	"strconv"

	"github.com/xuri/excelize/v2"
)

// readWorkbook reads an Excel file, with each value as its cell displays it.
func readWorkbook(a *archive, out *text) (err error) {
	workbook, linked, err := a.main("xl")
	if err != nil {
		return err
	}
	if a.unpacked > maxUnpacked {
		return errTooLarge
	}
	defer func() {
		if p := recover(); p != nil { // the library trusts the indexes in a file
			err = damaged(fmt.Errorf("%v", p))
		}
	}()
	book, err := excelize.OpenFile(a.path, excelize.Options{
		UnzipSizeLimit: maxUnpacked,
		// Some formats are left to the reader's system. 03-06-26 could be any of three days.
		ShortDatePattern: "yyyy-mm-dd",
		CultureInfo:      excelize.CultureNameZhCN,
	})
	if err != nil {
		return damaged(err)
	}
	defer book.Close()
	targets := linked.byID()
	return a.each(workbook, func(sheet *element) error {
		target := targets[sheet.linkID()]
		if target.kind != "worksheet" {
			return nil
		}
		formulas, err := uncomputedFormulas(a, target.part)
		if err != nil {
			return err
		}
		label := "## Sheet: " + sheet.attr("name")
		if state := sheet.attr("state"); state != "" && state != "visible" {
			label += " (hidden)"
		}
		if err := out.label(label); err != nil {
			return err
		}
		return readSheet(a, book, sheet.attr("name"), formulas, out)
	}, "sheet")
}

// cell is a place in a sheet, counted from 1.
type cell struct{ column, row int }

// uncomputedFormulas returns the formulas that have no stored value, as in a file
// written by a script. It also finds broken XML, at which the library just stops.
func uncomputedFormulas(a *archive, part string) (map[cell]string, error) {
	formulas := map[cell]string{}
	err := a.each(part, func(c *element) error {
		formula, value := c.child("f"), c.child("v")
		if formula == nil || value != nil && (len(value.text) > 0 || c.attr("t") == "str") {
			return nil
		}
		if column, row, err := excelize.CellNameToCoordinates(c.attr("r")); err == nil {
			formulas[cell{column, row}] = "=" + string(formula.text) + " (not computed)"
		}
		return nil
	}, "c")
	return formulas, err
}

// readSheet adds a sheet as a table. Each row starts with its number, and empty
// rows are left out.
func readSheet(a *archive, book *excelize.File, name string, formulas map[cell]string, out *text) error {
	rows, err := book.Rows(name)
	if err != nil {
		return damaged(err)
	}
	defer rows.Close()
	isFirst := true
	for number := 1; rows.Next() && a.ctx.Err() == nil; number++ {
		cells, err := rows.Columns()
		if err != nil {
			return damaged(err)
		}
		for i := range cells {
			if formula, ok := formulas[cell{i + 1, number}]; ok {
				cells[i] = formula
			}
		}
		if !hasText(cells) {
			continue
		}
		line := tableRow(append([]string{strconv.Itoa(number)}, cells...))
		if isFirst {
			line += tableRule(1 + len(cells))
			isFirst = false
		}
		if err := out.content(line); err != nil {
			return err
		}
	}
	if err := rows.Error(); err != nil {
		return damaged(err)
	}
	return out.add("\n")
}
