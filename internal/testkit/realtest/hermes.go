package realtest

// Hermes is a Python program, in a virtual environment of its own. Left alone it
// would ask the provider for the model's window, download a command scanner,
// and now and then review the session with requests of its own.
var hermes = recipe{
	program: "hermes/bin/hermes",
	env:     []string{"HERMES_DISABLE_LAZY_INSTALLS=1"},
	files: map[string]string{".hermes/config.yaml": `model:
  default: mock-model
  provider: custom
  base_url: "{{model}}/v1"
  api_key: mock-key
  context_length: 128000
security:
  tirith_enabled: false
memory: {nudge_interval: 0}
skills: {creation_nudge_interval: 0}
`},
}
