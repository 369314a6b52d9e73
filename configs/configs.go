// Package configs holds wegate's commented example configs.
package configs

import "embed"

// First is the config of a new home. Its agent is "capture", which needs nothing
// else to be installed.
//
//go:embed first.toml
var First string

// Examples holds the example configs in this folder, each complete by itself.
//
//go:embed *.toml
var Examples embed.FS
