package realtest

// Hermes is a Python program, in a virtual environment of its own. Left alone it
// would ask the provider for the model's window, and download a command scanner.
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
`},
}
