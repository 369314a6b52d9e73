package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"wegate/internal/config"
	"wegate/internal/daemon"
	"wegate/internal/ops/importer"
	"wegate/internal/ops/importer/source"
)

func importCommand(o *daemon.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import",
		Short: "Move in from Hermes or OpenClaw",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(
		importFrom(o, "hermes", source.Hermes, "Take over the WeChat login, memory, skills, providers and jobs of Hermes",
			"$HERMES_HOME, else ~/.hermes"),
		importFrom(o, "openclaw", source.OpenClaw, "Take over the WeChat login and allowed users of OpenClaw",
			"$OPENCLAW_STATE_DIR, else ~/.openclaw"),
	)
	return cmd
}

func importFrom(o *daemon.Options, name string, read func(env config.Env, dir, profile string) (*source.Setup, error), short, usual string) *cobra.Command {
	cmd := &cobra.Command{
		Use:   name + " [DIR]",
		Short: short,
		Long: short + `.
It shows its plan and asks, adds only what wegate lacks, and never changes DIR.
Stop the old gateway first. DIR is ` + usual + " unless you give it.",
		Example: fmt.Sprintf("  wegate import %s --dry-run\n  wegate import %[1]s --profile work --yes", name),
		Args:    cobra.MaximumNArgs(1),
	}
	flags := cmd.Flags()
	from := flags.String("from", "", "the `folder` to read, in place of DIR")
	profile := flags.String("profile", "", "the `name` of the profile to read")
	yes := flags.BoolP("yes", "y", false, "do not ask")
	dryRun := flags.Bool("dry-run", false, "show the plan, and change nothing")
	show := report(cmd, printImport)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		dir := strings.Join(args, "")
		if dir != "" && *from != "" {
			return errors.New("give the folder once: as DIR, or with --from")
		}
		prepare := func() (*importer.Plan, error) {
			setup, err := read(o.Env, cmp.Or(dir, *from), *profile)
			if err != nil {
				return nil, err
			}
			return importer.Prepare(*o, setup)
		}
		plan, err := prepare()
		if err != nil {
			return err
		}
		if *dryRun || !*yes && plan.Count(importer.Add) == 0 {
			return show(plan)
		}
		if !*yes {
			if agreed, err := confirmImport(cmd, plan, show); !agreed {
				return err
			}
			// The old gateway may have moved its cursor until it was stopped, just now.
			if plan, err = prepare(); err != nil {
				return err
			}
		}
		if err := plan.Apply(cmd.Context()); err != nil {
			return err
		}
		if err := show(plan); err != nil || plan.Count(importer.Failed) == 0 {
			return err
		}
		return errReported
	}
	return cmd
}

// confirmImport shows the plan and asks. With no answer to be had, as in a
// script, showing it is all that the command does.
func confirmImport(cmd *cobra.Command, plan *importer.Plan, show func(*importer.Plan) error) (agreed bool, err error) {
	w := cmd.OutOrStdout()
	asJSON, _ := cmd.Flags().GetBool("json")
	if asJSON {
		w = cmd.ErrOrStderr()
	}
	printPlan(printerTo(w), plan)
	answer, answered := ask(cmd.Context(), w, "\nIs the old gateway stopped, and shall this be imported? [y/N] ")
	fmt.Fprintln(w)
	switch {
	case slices.Contains([]string{"y", "yes", "是", "好"}, strings.ToLower(answer)):
		return true, nil
	case answered || cmd.Context().Err() != nil:
		return false, errors.New("nothing was changed")
	case asJSON:
		return false, show(plan)
	}
	fmt.Fprintln(w, "Nothing was changed. To import this without an answer, add --yes.")
	return false, nil
}

func printImport(w printer, plan *importer.Plan) {
	printPlan(w, plan)
	switch {
	case plan.Count(importer.Failed) > 0:
		fmt.Fprintln(w, "\nSome parts failed. Mend the cause and import again: what is there already is left alone.")
	case plan.Count(importer.Add) == 0:
		fmt.Fprintln(w, "\nThere is nothing new to import, so nothing was changed.")
	case plan.Applied:
		fmt.Fprintln(w, "\nDone. `wegate doctor` checks the result, and `wegate start` serves it.")
	default:
		fmt.Fprintln(w, "\nNothing was changed. To import this, run the command with --yes, and without --dry-run.")
	}
}

func printPlan(w printer, plan *importer.Plan) {
	fmt.Fprintf(w, "From %s in %s, to %s\n", plan.Product, plan.Source, plan.Home)
	adding := "To import"
	if plan.Applied {
		adding = "Imported"
	}
	for _, group := range []struct {
		action importer.Action
		title  string
	}{
		{importer.Add, adding}, {importer.Present, "Already there"}, {importer.Skip, "Not carried over"},
		{importer.Note, "To check"}, {importer.Failed, "Failed"},
	} {
		var lines []string
		for _, item := range plan.Items {
			if item.Action == group.action {
				lines = append(lines, fmt.Sprintf("%-9s %s: %s", item.Part, item.Name, item.Detail))
			}
		}
		section(w, group.title, strings.Join(lines, "\n"))
	}
	section(w, "Warning", plan.Warning)
}
