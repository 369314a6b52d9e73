package briefing

import (
	"hash/maphash"
	"slices"
)

// Native is what an agent loads by itself in one project, so that the briefing
// supplies exactly the rest. The zero value is an agent that loads nothing.
// Paths are absolute. One that does not exist is ignored until it does.
type Native struct {
	Files  []NativeFile
	Skills []NativeSkills
	// Other lists further files of the agent's own, such as its settings. They
	// count as sources and towards NativeStamp, and are never read.
	Other []string
	// Frozen says that a session keeps what it first loaded, even when it is
	// resumed in a new process. [Standing.Since] then tells it of later changes.
	Frozen bool
}

// NativeFile is an instruction or memory file that the agent reads.
type NativeFile struct {
	Path    string
	Limit   int  // how many bytes of the file the agent keeps; 0 is all
	Imports bool // the agent expands its @ imports
}

// NativeSkills is a folder in which the agent looks for skills.
type NativeSkills struct {
	Dir    string
	Nested bool // it looks at any depth, not only at Dir/NAME/SKILL.md
	// DescriptionLimit is how many characters of each description the agent
	// lists. 0 is all, and NoDescriptions is none.
	DescriptionLimit int
}

// NoDescriptions is the DescriptionLimit of an agent that lists only names.
const NoDescriptions = -1

func (n Native) equal(o Native) bool {
	return slices.Equal(n.Files, o.Files) && slices.Equal(n.Skills, o.Skills) && slices.Equal(n.Other, o.Other) && n.Frozen == o.Frozen
}

func (n Native) clone() Native {
	return Native{slices.Clone(n.Files), slices.Clone(n.Skills), slices.Clone(n.Other), n.Frozen}
}

// hash tells the agents of one project apart in the cache.
func (n Native) hash(seed maphash.Seed) (sum uint64) {
	for _, f := range n.Files {
		sum = 31*sum + maphash.Comparable(seed, f)
	}
	for _, s := range n.Skills {
		sum = 31*sum + maphash.Comparable(seed, s)
	}
	for _, path := range n.Other {
		sum = 31*sum + maphash.String(seed, path)
	}
	return sum
}
