# betterstay and its Postgres. There are no default secrets:
#
#   printf 'POSTGRES_PASSWORD=%s\nBETTERSTAY_ADMIN_KEY=%s\nBETTERSTAY_READ_KEY=%s\n' \
#     $(openssl rand -hex 24) $(openssl rand -hex 24) $(openssl rand -hex 24) > .env
#   docker compose up --build --detach
#   docker compose run --rm --user "$(id -u)" --volume "$PWD:/data" betterstay import reviews.csv

services:
  betterstay:
    build: .
    restart: unless-stopped
    # The server drains for 5 seconds, and then gives its requests in flight 30.
    stop_grace_period: 40s
    depends_on:
      postgres:
        condition: service_healthy
    environment:
      DATABASE_URL: postgres://betterstay@postgres/betterstay
      # Outside the URL, where it would have to be percent-encoded.
      PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
      BETTERSTAY_ADMIN_KEY: ${BETTERSTAY_ADMIN_KEY:?set BETTERSTAY_ADMIN_KEY in .env}
      BETTERSTAY_READ_KEY: ${BETTERSTAY_READ_KEY:-}
    ports:
      - 127.0.0.1:8080:8080
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL

  postgres:
    image: docker.io/library/postgres:18
    restart: unless-stopped
    shm_size: 256mb
    # The last two keep guests' ids and words out of the log when a statement fails.
    command: >-
      postgres -c shared_buffers=256MB -c max_wal_size=4GB -c jit=off
      -c bgwriter_delay=20ms -c bgwriter_lru_maxpages=2000
      -c log_error_verbosity=terse -c log_min_error_statement=panic
    environment:
      POSTGRES_USER: betterstay
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
      POSTGRES_INITDB_ARGS: --encoding=UTF8 --locale=C
    healthcheck:
      # Over TCP, which the image's first, temporary server does not listen on.
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=betterstay"]
      interval: 2s
      retries: 30
    volumes:
      - postgres:/var/lib/postgresql

volumes:
  postgres:
