# docker compose up -d                      the bot, on SQLite
# docker compose --profile postgres up -d   with PostgreSQL too: see docs/hosting.md
services:
  bot:
    build: .
    # Every `up` builds again, so that it starts the release that is in this folder.
    pull_policy: build
    env_file: .env
    volumes:
      - data:/data
    restart: unless-stopped
    stop_grace_period: 20s
    depends_on:
      postgres:
        condition: service_healthy
        required: false

  postgres:
    profiles: [postgres]
    image: postgres:15
    environment:
      POSTGRES_USER: mano
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    volumes:
      - postgres:/var/lib/postgresql/data
    restart: unless-stopped
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, mano]
      interval: 5s
      retries: 12

volumes:
  data:
  postgres:
