services:
  bot:
    build: .
    command: ["telegram", "--port", "8080"]
    restart: unless-stopped
    environment:
      TELEGRAM_BOT_TOKEN: ${TELEGRAM_BOT_TOKEN:?Put it in .env}
      GOODFORK_ALLOW: ${GOODFORK_ALLOW:-}
      GOODFORK_DATABASE_URL: postgresql://goodfork@database/goodfork
      PGPASSWORD: ${POSTGRES_PASSWORD:?Put one in .env}
    volumes:
      - home:/data
    depends_on:
      database:
        condition: service_healthy
    healthcheck:
      test: ["CMD", "python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8080/health')"]
      start_period: 2m

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: goodfork
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Put one in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "goodfork"]
      interval: 5s

volumes:
  home:
  database:
