// Package tutorial follows docs/tutorial.md, in each language, with the built
// binary. The page's output is that of a terminal, so this needs Unix.
package tutorial
