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
)

func clipCommand(o *daemon.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "clip URL [REMARK]",
		Short: "Save a web page as a note",
		Long: `Save a page's article and pictures in a project, and link it from today's note.
If the page has no article, today's note gets its address, and the exit status is 1.`,
		Example: `  wegate clip https://mp.weixin.qq.com/s/AbCdEf 讲得很清楚
  wegate clip --project japanese --html ~/Downloads/lesson.html https://example.com/lesson`,
		Args: cobra.MinimumNArgs(1),
	}
	project := cmd.Flags().String("project", "", "the `name` of the project (default: the default project)")
	saved := cmd.Flags().String("html", "", "read the page from this saved `file`")
	encodingName := cmd.Flags().String("charset", "", "with --html, the file's `encoding` if it is not the one that it declares")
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
			return errors.New("--charset goes with --html, and takes an encoding's name, such as utf-8, gbk or big5")
		}
		if *saved != "" {
			file, err := os.Open(*saved)
			if err != nil {
				return fmt.Errorf("--html takes a saved copy of the page: %w", err)
			}
			defer file.Close()
			request.Saved = file
		}
		clipper := clip.New(cfg, p)
		result, err := clipper.Clip(cmd.Context(), request)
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
	return nil, fmt.Errorf("no project is named %q: there are %s", name, strings.Join(names, ", "))
}
