package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/net/html/charset"

	"wegate/internal/config"
	"wegate/internal/daemon"
	"wegate/internal/notes/clip"
	"wegate/internal/turn"
	"wegate/internal/util/i18n"
)

func clipCommand(o *daemon.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "clip URL [REMARK]",
		Short: helpText("把网页剪藏成笔记", "Save a web page as a note"),
		Long: helpText(
			`把网页的正文和图片存进项目，并在今天的日记里加上链接。
网页没有正文时，只把网址记进今天的日记，退出码为 1。`,
			`Save a page's article and pictures in a project, and link it from today's note.
If the page has no article, today's note gets its address, and the exit status is 1.`,
		),
		Example: `  wegate clip https://mp.weixin.qq.com/s/AbCdEf 讲得很清楚
  wegate clip --project japanese --html ~/Downloads/lesson.html https://example.com/lesson`,
		Args: cobra.MinimumNArgs(1),
	}
	project := cmd.Flags().String("project", "", helpText("项目的`名字`（默认：默认项目）", "the `name` of the project (default: the default project)"))
	saved := cmd.Flags().String("html", "", helpText("从这个保存好的`文件`读取网页", "read the page from this saved `file`"))
	encodingName := cmd.Flags().String("charset", "", helpText(
		"配合 --html：文件的实际`编码`，和它声明的不一致时才需要",
		"with --html, the file's `encoding` if it is not the one that it declares",
	))
	var summary string
	show := report(cmd, func(w printer, r clip.Result) { fmt.Fprintf(w, "%s\n%s\n", summary, r.Path) })
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		cfg, err := config.Load(string(o.Home), o.Env)
		if err != nil {
			return err
		}
		p, err := projectNamed(cfg, cmp.Or(*project, cfg.DefaultProject))
		if err != nil {
			return err
		}
		request := clip.Request{Remark: strings.Join(args[1:], " "), SentAt: time.Now().In(cfg.Location), Charset: *encodingName}
		if request.Address, err = clip.ParseAddress(args[0]); err != nil {
			return err
		}
		if encoding, _ := charset.Lookup(*encodingName); *encodingName != "" && (encoding == nil || *saved == "") {
			return i18n.Errorf(sayBadCharset)
		}
		if *saved != "" {
			file, err := os.Open(*saved)
			if err != nil {
				return i18n.Errorf(sayBadSavedPage, err)
			}
			defer file.Close()
			request.Saved = file
		}
		clipper := clip.New(cfg, p)
		result, err := withProgress(cmd, sayClipping.With(), func(*progress) (clip.Result, error) {
			return clipper.Clip(cmd.Context(), request)
		})
		if err != nil {
			return err
		}
		summary = clipper.Report(result, cfg.Language)
		if result.Failure != nil {
			return errors.New(summary)
		}
		return show(result)
	}
	return cmd
}

// projectNamed returns the project with a name or alias, if its folder is there.
func projectNamed(cfg *config.Config, name string) (*config.Project, error) {
	var names []string
	for _, p := range cfg.Projects {
		for _, known := range append([]string{p.Name}, p.Aliases...) {
			if strings.EqualFold(known, name) {
				return p, turn.CheckFolder(p)
			}
		}
		names = append(names, p.Name)
	}
	return nil, i18n.Errorf(sayNoSuchProject, name, strings.Join(names, ", "))
}

var (
	sayClipping   = i18n.Phrase{ZH: "正在剪藏……", EN: "Clipping…"}
	sayBadCharset = i18n.Phrase{
		ZH: "--charset 要和 --html 一起用，值是编码的名字，比如 utf-8、gbk 或 big5",
		EN: "--charset goes with --html, and takes an encoding's name, such as utf-8, gbk or big5",
	}
	sayBadSavedPage  = i18n.Phrase{ZH: "--html 需要一份保存好的网页：%w", EN: "--html takes a saved copy of the page: %w"}
	sayNoSuchProject = i18n.Phrase{ZH: "没有叫 %q 的项目，现有的是：%s", EN: "no project is named %q: there are %s"}
)
