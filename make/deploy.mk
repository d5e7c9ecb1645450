.PHONY: dashboards stack

dashboards: .venv/.dev
	$(BIN)/python -m deploy.grafana.generate

stack: deploy/.env
	docker compose -f deploy/compose.yaml up --build --detach

# Random secrets for Compose and Kubernetes. Once made, they are kept.
deploy/.env:
	umask 077 && $(PYTHON) -c 'import secrets, sys; [print(f"{name}={secrets.token_hex(16)}") for name in sys.argv[1:]]' \
		GHOTONA_TOKEN GHOTONA_METRICS_TOKEN GRAFANA_PASSWORD > $@.new && mv $@.new $@
