package changes

import (
	"os"
	"path"
	"path/filepath"
	"slices"

	"wegate/internal/agent/permission"
)

// maxSearched bounds the names that a survey lists in each folder that the tree leaves out.
const maxSearched = 5000

// gitData are the folders of a repository that are large, and name no command.
var gitData = []string{"objects", "refs", "logs", "lfs", "rr-cache"}

// survey has the stamp of each file that grants power, by path. It takes from the
// tree what that has, and lists only the folders that the tree leaves out.
type survey struct {
	folder *folder
	files  permission.PowerFiles
	stamps map[string]stamp
}

// searched is a folder in which a survey looks.
type searched struct {
	path   string
	marked bool // it has a power name, or lies below one
}

func (s searched) enter(name string) searched {
	return searched{join(s.path, name), s.marked || permission.IsPowerName(name)}
}

func takeSurvey(f *folder, tree *node, files permission.PowerFiles) map[string]stamp {
	s := survey{folder: f, files: files, stamps: map[string]stamp{}}
	s.searchTree(searched{}, tree)
	for _, place := range files.Places() {
		st, err := f.stampOf(place)
		if err == nil && st.mode.IsDir() {
			s.searchDisk(searched{place, true})
		} else if err == nil {
			s.stamps[place] = st
		}
	}
	return s.stamps
}

func (s *survey) searchTree(dir searched, n *node) {
	for i := range n.entries {
		e := &n.entries[i]
		switch {
		case e.isDir() && !e.child.skipped:
			s.searchTree(dir.enter(e.name), e.child)
		case !e.mode.IsDir():
			s.addFile(dir, e.name)
		case !isDependency(e.name, n.entries):
			s.searchDisk(dir.enter(e.name))
		}
	}
}

// searchDisk lists the upper levels first. A folder with a power name has an allowance of its own.
func (s *survey) searchDisk(top searched) {
	queue := []searched{top}
	for listed := 0; len(queue) > 0 && listed < maxSearched; queue = queue[1:] {
		dir := queue[0]
		if s.folder.excludes(dir.path) {
			continue
		}
		entries, _ := os.ReadDir(filepath.Join(s.folder.path, dir.path)) // it may have gone
		listed += len(entries)
		for _, e := range entries {
			switch name := e.Name(); {
			case !e.IsDir():
				s.addFile(dir, name)
			case isDependency(name, nil), dir.marked && slices.Contains(gitData, name):
			case !dir.marked && permission.IsPowerName(name):
				s.searchDisk(dir.enter(name))
			default:
				queue = append(queue, dir.enter(name))
			}
		}
	}
}

func (s *survey) addFile(dir searched, name string) {
	if !dir.marked && !permission.IsPowerName(name) {
		return
	}
	file := join(dir.path, name)
	if !s.files.Reports(file) {
		return
	}
	if st, err := s.folder.stampOf(file); err == nil {
		s.stamps[file] = st
	}
}

// stampOf returns the stamp of a file as it is now.
func (f *folder) stampOf(file string) (stamp, error) {
	d, err := openRoot(filepath.Join(f.path, path.Dir(file)))
	if err != nil {
		return stamp{}, err
	}
	defer d.close()
	return d.stat(path.Base(file))
}
