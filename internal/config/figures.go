package config

// FigureCheck is what becomes of an answer with a figure that the data does not support.
type FigureCheck string

// The values of check_figures. The empty one means that the key is not set.
const (
	IgnoreFigures FigureCheck = "off"
	MarkFigures   FigureCheck = "mark"
	RefuseFigures FigureCheck = "refuse"
)

// IsOn reports whether figures are checked.
func (c FigureCheck) IsOn() bool { return c == MarkFigures || c == RefuseFigures }

// FigureCheck returns check_figures, or its default: mark with require_tools,
// unless a program will read the answer.
func (p *Project) FigureCheck(forProgram bool) FigureCheck {
	switch {
	case p.CheckFigures != "":
		return p.CheckFigures
	case p.RequireTools.On && !forProgram:
		return MarkFigures
	}
	return IgnoreFigures
}

func (v value) figureCheck() FigureCheck {
	if !v.isSet() {
		return ""
	}
	if _, isBool := v.data.(bool); isBool {
		v.fail(sayBadFigureCheck)
		return ""
	}
	return FigureCheck(v.reference(sayFigureCheck, []string{string(IgnoreFigures), string(MarkFigures), string(RefuseFigures)}))
}
