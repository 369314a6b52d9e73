package console

import (
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"wegate/internal/store"
)

const rowsPerPage = 30

var turnStatuses = []store.TurnStatus{
	store.TurnAnswered, store.TurnFailed, store.TurnRunning, store.TurnPaused, store.TurnCutOff,
	store.TurnStopped, store.TurnInterrupted, store.TurnHandedOver,
}

type turnsPage struct {
	Filter       store.TurnFilter
	From, Sender string
	Period       periodChoice
	Filtered     bool

	Projects []string
	Known    []knownConversation
	Statuses []store.TurnStatus

	Problem string
	Turns   []store.TurnView
	Pager   pager
}

// pager has the addresses of a list's first and next pages, where they exist.
type pager struct{ First, Next string }

// paginate takes a page of rows, and one more if there are more.
func paginate[T any](v *visit, rows []T, id func(T) int64) (page []T, p pager) {
	if v.Form.Has("before") {
		p.First = v.with("before", 0)
	}
	if len(rows) > rowsPerPage {
		rows = rows[:rowsPerPage]
		p.Next = v.with("before", id(rows[rowsPerPage-1]))
	}
	return rows, p
}

func turns(v *visit) (any, error) {
	known, err := v.knownConversations()
	if err != nil {
		return nil, err
	}
	p := turnsPage{Known: known, Statuses: turnStatuses}
	if err := p.readFilter(v); err != nil {
		return nil, err
	}
	v.live = p.Filter.Search == "" // a search may read every turn
	for _, project := range v.rules.Projects {
		p.Projects = append(p.Projects, project.Name)
	}
	if name := p.Filter.Project; name != "" && !slices.Contains(p.Projects, name) {
		p.Projects = append(p.Projects, name) // it has left the config, but not the record
	}
	if p.Problem != "" {
		return p, nil
	}
	p.Filtered = p.Filter != store.TurnFilter{}
	p.Filter.Limit = rowsPerPage + 1
	views, err := v.turnViews(p.Filter)
	if errors.Is(err, store.ErrLongSearch) {
		p.Problem = say(v.lang, "problem.search", store.MaxSearch)
		return p, nil
	}
	p.Turns, p.Pager = paginate(v, views, func(t store.TurnView) int64 { return t.ID })
	return p, err
}

// readFilter reads the form. A name that stands for nobody is a Problem, not an
// error, since it may still be being typed.
func (p *turnsPage) readFilter(v *visit) (err error) {
	p.Filter = store.TurnFilter{
		Project:  v.Form.Get("project"),
		Status:   store.TurnStatus(v.Form.Get("status")),
		Search:   strings.TrimSpace(v.Form.Get("search")),
		NoTools:  v.Form.Has("no-tools"),
		Undoable: v.Form.Has("changed"),
		Jobs:     v.Form.Has("jobs"),
	}
	p.From = strings.TrimSpace(v.Form.Get("from"))
	p.Sender = strings.TrimSpace(v.Form.Get("sender"))
	if p.From != "" {
		p.Filter.Conversation, p.Problem = v.conversation(p.From)
	}
	if p.Sender != "" && p.Problem == "" {
		p.Filter.Sender, p.Problem = v.conversation(p.Sender)
	}
	if p.Period.Chosen, p.Filter.Since, err = v.since("all"); err != nil {
		return err
	}
	p.Filter.Before, err = v.number("before")
	return err
}

func (v *visit) turnViews(f store.TurnFilter) (views []store.TurnView, err error) {
	f.SkipCalls = true // View reads what a list needs of them
	list, err := v.store.Turns(f)
	for _, t := range list {
		views = append(views, v.store.View(t, v.zone).Named(v.rules.Name))
	}
	return views, err
}

type turnPage struct {
	store.TurnView
	Changes receipt
	Sends   []store.Send
}

func (s *Server) turn(v *visit) (any, error) {
	id, _ := strconv.ParseInt(v.PathValue("id"), 10, 64) // no turn has the id 0
	t, err := v.store.Turn(id)
	if errors.Is(err, store.ErrNotFound) {
		return nil, v.refuse(http.StatusNotFound, "problem.no-turn")
	} else if err != nil {
		return nil, err
	}
	p := turnPage{TurnView: v.store.ViewWhole(t, v.zone).Named(v.rules.Name)}
	v.live = t.Status == store.TurnRunning || t.Status == store.TurnPaused || p.Delivery == store.Waiting
	if p.Changes, err = s.compare(v, t.Receipt); err != nil {
		return nil, err
	}
	p.Sends, err = v.store.Post(t.Post)
	return p, err
}
