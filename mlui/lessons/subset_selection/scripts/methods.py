everything = np.full(len(y), True)
for each in methods.split():
    print(f"{each}_rss:", np.sum((y - least_squares(everything, search(everything, each))) ** 2))
