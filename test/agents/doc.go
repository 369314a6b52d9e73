// Package agents tests the built binary with the real agent programs, between
// the WeChat simulator and a scripted model. `make test-real` runs it.
package agents
