//go:build !linux

package daemon

func shedStartUp() {}
