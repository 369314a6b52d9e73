package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"wegate/internal/util/i18n"
)

var (
	sayUnknownCommand = i18n.Phrase{ZH: "没有 %q 这条命令：`%s --help` 会列出所有命令", EN: "there is no command %q: `%s --help` lists them"}
	sayDidYouMean     = i18n.Phrase{ZH: "%w\n\n你要找的也许是：%s", EN: "%w\n\nDid you mean: %s"}
	sayWrongArguments = i18n.Phrase{
		ZH: "参数个数不对：收到了 %d 个。\n\n用法：\n  %s\n\n示例：\n%s",
		EN: "the number of arguments, %d, is wrong.\n\nUsage:\n  %s\n\nExamples:\n%s",
	}
	sayBadFlag = i18n.Phrase{
		ZH: "%w（见 `%s --help`；文字以短横线开头时，请在前面加上 --）",
		EN: "%w (see `%s --help`; put -- before text that starts with a dash)",
	}
	sayUnknownFlag = i18n.Phrase{ZH: "没有 %s 这个选项", EN: "unknown flag: %s"}
	sayNeedsValue  = i18n.Phrase{ZH: "选项 --%s 后面需要一个值", EN: "the flag --%s needs a value"}
	sayBadValue    = i18n.Phrase{ZH: "选项 --%s 的值不能是 %q（见 `%s --help`）", EN: "the flag --%s cannot be %q (see `%s --help`)"}
)

// keepsCobraErrors reports whether a script may be reading a command's errors.
func keepsCobraErrors(cmd *cobra.Command) bool {
	return !isTerminal(cmd.ErrOrStderr()) || wantsJSON(cmd)
}

// explainArguments has every command answer wrong arguments, on a terminal, with how it is used.
func explainArguments(root *cobra.Command) {
	eachCommand(root, func(cmd *cobra.Command) {
		validate := cmd.Args
		if validate == nil {
			return
		}
		cmd.Args = func(cmd *cobra.Command, args []string) error {
			err := validate(cmd, args)
			switch {
			case err == nil || keepsCobraErrors(cmd):
				return err
			case cmd.HasSubCommands():
				return explainUnknownCommand(cmd, args, err)
			}
			return i18n.Errorf(sayWrongArguments, len(args), useLine(cmd), cmd.Example)
		}
	})
}

// explainUnknownCommand rewords cobra's error for args whose first word is no command of parent's.
func explainUnknownCommand(parent *cobra.Command, args []string, cobraErr error) error {
	first := slices.IndexFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "-") })
	if first < 0 || keepsCobraErrors(parent) {
		return cobraErr
	}
	err := i18n.Errorf(sayUnknownCommand, args[first], parent.CommandPath())
	parent.SuggestionsMinimumDistance = 2
	if similar := parent.SuggestionsFor(args[first]); len(similar) > 0 {
		return i18n.Errorf(sayDidYouMean, err, strings.Join(similar, ", "))
	}
	return err
}

func explainFlagError(cmd *cobra.Command, err error) error {
	if keepsCobraErrors(cmd) {
		return i18n.Errorf(sayBadFlag, err, cmd.CommandPath())
	}
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		return i18n.Errorf(sayBadValue, invalid.GetFlag().Name, invalid.GetValue(), cmd.CommandPath())
	}
	return i18n.Errorf(sayBadFlag, rewordFlagError(err), cmd.CommandPath())
}

func rewordFlagError(err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		if letters := unknown.GetSpecifiedShortnames(); letters != "" {
			return i18n.Errorf(sayUnknownFlag, "-"+letters)
		}
		return i18n.Errorf(sayUnknownFlag, "--"+unknown.GetSpecifiedName())
	}
	if malformed, ok := errors.AsType[*pflag.InvalidSyntaxError](err); ok {
		return i18n.Errorf(sayUnknownFlag, malformed.GetSpecifiedFlag())
	}
	if missing, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		return i18n.Errorf(sayNeedsValue, missing.GetFlag().Name)
	}
	return err
}
