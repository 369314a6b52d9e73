//go:build !linux

package host

func shedStartUp() {}
