package document

import (
	"errors"

	"wegate/internal/util/i18n"
)

// Explain tells the user why [Reader.Text] failed on the file with this name.
func Explain(lang i18n.Language, name string, err error) string {
	converter, byConverter := errors.AsType[*converterError](err)
	switch {
	case byConverter && converter.missing:
		return lang.Say(sayNoProgram, name, converter.program)
	case byConverter:
		return lang.Say(sayConverterFailed, name, converter.program, converter.said)
	case errors.Is(err, errNoText):
		return lang.Say(sayNoText, name)
	case errors.Is(err, errEncrypted):
		return lang.Say(sayEncrypted, name)
	case errors.Is(err, errTooLarge):
		return lang.Say(sayTooLarge, name, maxXML>>20)
	case errors.Is(err, errTooSlow):
		return lang.Say(sayTooSlow, name, int(timeLimit.Minutes()))
	}
	return lang.Say(sayDamaged, name)
}

// ExplainToGuest is Explain for someone who cannot install a converter.
func ExplainToGuest(lang i18n.Language, name string, err error) string {
	if converter, ok := errors.AsType[*converterError](err); ok && converter.missing {
		return lang.Say(sayKindNotRead, name)
	}
	return Explain(lang, name, err)
}

var (
	sayKindNotRead = i18n.Phrase{
		ZH: "⚠️ 「%s」已保存，但这种文件暂时读不了。请把需要的文字直接发来。",
		EN: "⚠️ %q is saved, but files of its kind cannot be read just now. Send the text that you need instead.",
	}
	sayEncrypted = i18n.Phrase{
		ZH: "⚠️ 「%s」已保存，但读不出文字：文件加了密，或者其实是旧版格式。请去掉密码，另存一份再发。",
		EN: "⚠️ %q is saved, but its text cannot be read: it is encrypted, or really in an older format. Save a copy without a password, and send that.",
	}
	sayDamaged = i18n.Phrase{
		ZH: "⚠️ 「%s」已保存，但读不出文字：文件已损坏，或者内容和扩展名不符。请打开它，另存一份再发。",
		EN: "⚠️ %q is saved, but its text cannot be read: it is damaged, or not what its name says. Open it, save a copy, and send that.",
	}
	sayNoText = i18n.Phrase{
		ZH: "⚠️ 「%s」已保存，但里面没有文字，可能是扫描件或只有图片。可以先做文字识别（OCR），或者把需要的页面截图发来。",
		EN: "⚠️ %q is saved, but it has no text: it may be a scan, or only pictures. Run OCR on it, or send the pages as pictures.",
	}
	sayTooLarge = i18n.Phrase{
		ZH: "⚠️ 「%s」已保存，但解压后太大（文字部分上限 %d MB），没有读取。请只发需要的那部分。",
		EN: "⚠️ %q is saved, but was not read: it is too large once unpacked (the limit for its text parts is %d MB). Send just the part that you need.",
	}
	sayTooSlow = i18n.Phrase{
		ZH: "⚠️ 「%s」已保存，但 %d 分钟内没能读完。请只发需要的那部分。",
		EN: "⚠️ %q is saved, but could not be read within %d minutes. Send just the part that you need.",
	}
	sayNoProgram = i18n.Phrase{
		ZH: "⚠️ 「%s」已保存，但读不出文字：找不到转换程序 %s。请安装它，或检查配置里的 [converters]。",
		EN: "⚠️ %q is saved, but its text cannot be read: the converter %s was not found. Install it, or check [converters] in the config.",
	}
	sayConverterFailed = i18n.Phrase{
		ZH: "⚠️ 「%s」已保存，但 %s 读不了它（%s）。文件可能加了密或已损坏，请另存一份再发。",
		EN: "⚠️ %q is saved, but %s could not read it (%s). It may be encrypted or damaged: save a copy, and send that.",
	}
)
