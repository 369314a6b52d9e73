package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"wegate/internal/daemon"
	"wegate/internal/ops/backup"
)

func backupCommand(o *daemon.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "backup [FILE]",
		Short: "Save wegate's home in one file",
		Long: `Save the home in one .tar.gz file: config, keys, logins, records, persona, memory
and skills. The gateway may be running. Project folders are not included, but
the snapshots for /undo are, and they hold copies of your projects' files.

Without FILE, or with a folder, the file is named after the time.`,
		Args: cobra.MaximumNArgs(1),
	}
	force := cmd.Flags().Bool("force", false, "replace FILE if it exists")
	output := cmd.Flags().StringP("output", "o", "", "the `file` or folder, in place of FILE")
	noSnapshots := cmd.Flags().Bool("no-snapshots", false, "leave out the snapshots, and with them the copies of project files")
	show := report(cmd, printBackup)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) > 0 && *output != "" {
			return errors.New("give the file once: as FILE, or with --output")
		}
		file, err := backupFile(cmp.Or(append(args, *output, ".")...), *force)
		if err != nil {
			return err
		}
		made, err := backup.Create(cmd.Context(), o.Home, file, backup.Options{NoSnapshots: *noSnapshots})
		if err != nil {
			return err
		}
		return show(made)
	}
	return cmd
}

// backupFile returns the file to write, given the name of one or of a folder.
func backupFile(name string, replace bool) (string, error) {
	if name == "-" {
		return "", errors.New("a backup is not written to standard output: name a file")
	}
	if info, err := os.Stat(name); err == nil && info.IsDir() || os.IsPathSeparator(name[len(name)-1]) {
		name = filepath.Join(name, backup.Name(time.Now()))
	}
	if info, err := os.Lstat(name); err == nil && !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a plain file: choose another name", name)
	} else if err == nil && !replace {
		return "", fmt.Errorf("%s exists: choose another name, or add --force to replace it", name)
	}
	return filepath.Abs(name)
}

func printBackup(w printer, made backup.Made) {
	for _, link := range made.Skipped {
		fmt.Fprintf(w, "Skipped %s: the link leads nowhere, or to a folder around itself.\n", link)
	}
	fmt.Fprintf(w, "Wrote %s (%d files, %d KB).\n", made.Path, made.Files, (made.Bytes+1023)/1024)
	fmt.Fprintln(w, "It holds your keys and logins, so keep it private.")
}
