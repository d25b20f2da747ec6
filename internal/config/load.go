package config

// Load reads the settings of the site in source. file names a config file in place of source's webmcp.toml.
func Load(source, file string) (*Config, error) {
	c := Default()
	c.Source, c.File = source, file
	return c, c.validate()
}
