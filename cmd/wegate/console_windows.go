package main

// surviveInBackground has nothing to do where there is no job control.
func surviveInBackground() {}
