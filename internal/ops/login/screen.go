package login

import "slices"

// screen is what a terminal can do with a QR code. The zero value draws it well.
type screen struct {
	noEscapes bool // it would print the colours' codes
	// open shows a picture in a window. It is set if the drawing may not scan.
	open func(path string) error
}

// windowsConsole describes a console by whether it has taken VT mode, and by its
// code page. Under an East Asian one, block characters may be two cells wide, which
// tears the drawing apart. Windows Terminal draws them narrow under any.
func windowsConsole(hasVT bool, codePage uint32, isWindowsTerminal bool, open func(string) error) screen {
	eastAsian := []uint32{932, 936, 949, 950}
	s := screen{noEscapes: !hasVT}
	if !hasVT || slices.Contains(eastAsian, codePage) && !isWindowsTerminal {
		s.open = open
	}
	return s
}
