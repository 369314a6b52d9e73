//go:build !windows

package service

import "wegate/internal/config"

func logonEnv(shell config.Env) []string { return shell.Vars }

func leaveConsole() {}
