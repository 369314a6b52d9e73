package console

import (
	"context"
	"errors"
	"io/fs"
	"time"

	"wegate/internal/config"
	"wegate/internal/daemon"
)

const statusTimeout = 5 * time.Second

// status is `wegate status`. With neither a gateway nor a good config it is nil,
// and no error, since every page already says what is wrong with the config.
func (s *Server) status(v *visit) (*daemon.Status, error) {
	ctx, cancel := context.WithTimeout(v.Context(), statusTimeout)
	defer cancel()
	status, err := daemon.InspectIn(ctx, s.options, v.lang)
	_, badConfig := errors.AsType[*config.Error](err)
	switch {
	case err == nil:
		return &status, nil
	case badConfig || errors.Is(err, fs.ErrNotExist):
		return nil, nil
	}
	return nil, err
}
