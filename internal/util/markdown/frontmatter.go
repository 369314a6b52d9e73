package markdown

import "strings"

// listFrontMatter turns the properties with which a text starts into a list. It
// leaves prose between two rules alone, and takes YAML too sloppy to parse.
func listFrontMatter(text string) string {
	first, rest, _ := strings.Cut(text, "\n")
	if strings.TrimRight(first, " \r") != "---" {
		return text
	}
	var list strings.Builder
	separator := ""
	for rest != "" {
		var row string
		row, rest, _ = strings.Cut(rest, "\n")
		bare := strings.TrimSpace(row)
		key, value, isPair := strings.Cut(bare+" ", ": ")
		item, isItem := strings.CutPrefix(bare, "- ")
		switch started := list.Len() > 0; {
		case started && bare == "---":
			return strings.TrimSuffix(list.String()[1:]+"\n\n"+strings.TrimLeft(rest, "\r\n"), "\n\n")
		case started && bare == "":
		case started && (isItem || row[0] == ' ' || row[0] == '\t'):
			list.WriteString(separator + unquote(item))
			separator = " "
			if isItem {
				separator = ", "
			}
		case isPair && !isItem && !strings.ContainsAny(key, "*#`>"):
			list.WriteString(strings.TrimRight("\n- "+key+": "+propertyValue(strings.TrimSpace(value)), " "))
			separator = " "
		default:
			return text
		}
	}
	return text
}

func propertyValue(value string) string {
	if strings.Trim(value, "|>-") == "" && value != "-" {
		return "" // the text follows on indented lines
	}
	inner, isList := strings.CutPrefix(value, "[")
	inner, closed := strings.CutSuffix(inner, "]")
	if !isList || !closed || strings.HasPrefix(inner, "[") {
		return unquote(value)
	}
	items := strings.Split(inner, ",")
	for i, item := range items {
		items[i] = unquote(strings.TrimSpace(item))
	}
	return strings.Join(items, ", ")
}

func unquote(s string) string {
	if len(s) >= 2 && (s[0] == '"' || s[0] == '\'') && s[len(s)-1] == s[0] {
		return s[1 : len(s)-1]
	}
	return s
}
