package control

// On Windows a socket takes the access rules of its folder, which lies in the
// user's own profile.

func checkFolder(string) error { return nil }
func restrict(string) error    { return nil }
