"""The what-if page. `bench`, `desk`, `inputs` and `words` serve its screens, which have a module each."""
