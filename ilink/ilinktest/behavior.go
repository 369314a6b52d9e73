package ilinktest

import "time"

// Behavior holds the server's switches. Change them with [Server.Configure]. A
// limit of zero is no limit.
type Behavior struct {
	// Responses.

	RetZero   bool       // success carries "ret":0
	Errors    ErrorStyle // where an error's code goes
	NoErrMsg  bool       // errors come without errmsg
	StringIDs bool       // message ids are strings, not numbers

	// Polling.

	PollHold    time.Duration // how long an idle poll is held; default 18 s
	PollTimeout time.Duration // sent as longpolling_timeout_ms, if set
	BatchSize   int           // default 20
	// ConsumeOnDelivery delivers each message once, whatever the cursor, so two
	// pollers split them. By default an old cursor replays, and an empty one
	// resumes from the newest that the server has been shown.
	ConsumeOnDelivery bool
	EmptyIdleCursor   bool // a batch without messages has an empty cursor

	// Sending.

	SendBudget     int           // sends after each of the user's messages; default 10
	SendWindow     time.Duration // how long that budget lasts; default 24 h
	PushBudget     int           // sends after the first that answers a message
	TokenRequired  bool          // a send needs a context token that was issued to its user
	TokenLife      time.Duration // how long such a token works
	BurstThrottle  bool          // a third send within a second blocks all for an hour, as does each retry
	TextRunes      int           // default 5000
	TextBytes      int
	TruncateText   bool // a longer text is cut silently, not refused
	ShowDuplicates bool // a repeated client_id is shown again
	LegacySuccess  bool // a send is shown, and answered with {}
	Suppress       bool // a send is never shown, and answered with {"ret":0}
	DelayDelivery  bool // sends are shown only at [Phone.Flush]

	// Media and typing.

	UploadParamOnly bool          // getuploadurl gives upload_param, not upload_full_url
	StaleFileKeys   bool          // a File sent again has its old ciphertext and a new, wrong key
	LinkLife        time.Duration // how long a download works
	TicketLife      time.Duration // how long a typing ticket works
}

func defaultBehavior() Behavior {
	return Behavior{PollHold: 18 * time.Second, BatchSize: 20, SendBudget: 10, SendWindow: 24 * time.Hour, TextRunes: 5000}
}

// ErrorStyle is which field of a response holds an error's code.
type ErrorStyle int

// The styles.
const (
	AsReported ErrorStyle = iota // -14 in errcode, others in ret
	InRet
	InErrCode
	InBoth
)

// over reports whether n is beyond a limit, of which zero is none.
func over[N int | time.Duration](n, limit N) bool { return limit > 0 && n > limit }
