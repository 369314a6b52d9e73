// Package diskspace says how much room a disk has left.
package diskspace

// Below Low, attachments may soon not fit. Below Full, the store's own log may not.
const (
	Low  = 500 << 20
	Full = 16 << 20
)
