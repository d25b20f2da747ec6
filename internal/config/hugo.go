package config

// Hugo is what the site's own config says, as far as it bears on the built pages.
type Hugo struct {
	// Files are the config files that were read.
	Files      []string
	BaseURL    string
	Title      string
	PublishDir string // joined to the source folder
	// Languages has at least one element; the default language comes first.
	Languages []HugoLanguage
	// Multihost is set when each language has its own base URL and its own folder in PublishDir.
	Multihost          bool
	RelativeURLs       bool
	RemovePathAccents  bool
	DisablePathToLower bool
	PagerPath          string
}

// HugoLanguage is one language of a Hugo site.
type HugoLanguage struct {
	Key        string
	BaseURL    string // multihost only
	Title      string
	ContentDir string // joined to the source folder
	// Taxonomies are the plural names.
	Taxonomies []string
}
