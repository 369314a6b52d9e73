package caller

import "wegate/test/repo/testdata/phrases/words"

var onOneSystem = words.Count.With("a") // want `%d does not fit`
