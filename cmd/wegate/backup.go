package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"wegate/internal/backup"
	"wegate/internal/host"
)

func backupCommand(o *host.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "backup [FILE]",
		Short: "Save wegate's home in one file",
		Long: `Save the home in one .tar.gz file: config, keys, logins, records, persona, memory
and skills. The gateway may be running. Project folders are not included.

Without FILE, or with a folder, the file is named after the time.`,
		Args: cobra.MaximumNArgs(1),
	}
	force := cmd.Flags().Bool("force", false, "replace FILE if it exists")
	show := report(cmd, printBackup)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		file, err := filepath.Abs(filepath.Join(args...))
		if err != nil {
			return err
		}
		if info, err := os.Stat(file); err == nil && info.IsDir() {
			file = filepath.Join(file, backup.Name(time.Now()))
		}
		if info, err := os.Lstat(file); err == nil && !info.Mode().IsRegular() {
			return fmt.Errorf("%s is not a plain file: choose another name", file)
		} else if err == nil && !*force {
			return fmt.Errorf("%s exists: choose another name, or add --force to replace it", file)
		}
		made, err := backup.Create(cmd.Context(), o.Home, file)
		if err != nil {
			return err
		}
		return show(made)
	}
	return cmd
}

func printBackup(w io.Writer, made backup.Made) {
	for _, link := range made.Skipped {
		fmt.Fprintf(w, "Skipped %s: the link leads nowhere, or to a folder around itself.\n", link)
	}
	fmt.Fprintf(w, "Wrote %s (%d files, %d KB).\n", made.Path, made.Files, (made.Bytes+1023)/1024)
	fmt.Fprintln(w, "It holds your keys and logins, so keep it private.")
}
