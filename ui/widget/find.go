package widget

func (o *outline) seek(text, query string, from int, backward bool, show func(at int)) Search {
	return func() func() bool {
		at := find(text, query, from, backward)
		return func() bool {
			if o.query = query; at >= 0 {
				show(at)
			}
			return at >= 0
		}
	}
}

// find returns the offset of the next match from an offset on, or of the last one before it, going round. It is -1
// if there is none.
func find(text, query string, from int, backward bool) int {
	if query == "" {
		return -1
	}
	from = min(from, len(text))
	parts := [2][2]int{{from, len(text)}, {0, from}}
	if backward {
		parts[0], parts[1] = parts[1], parts[0]
	}
	for _, part := range parts {
		if at := NewWord(query).within(text, part[0], part[1], backward); at >= 0 {
			return at
		}
	}
	return -1
}
