whole = frozenset(search(np.full(len(y), True), method))
halves = data.filter(like="split_") == "train"
sets = [frozenset(search(half.to_numpy(), method)) for _, half in halves.items()]
print("different_sets:", len(set(sets)))
print("same_as_whole_table:", sets.count(whole))
