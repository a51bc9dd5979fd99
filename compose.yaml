# Gradeserver on PostgreSQL and Redis. See docs/running.md.
x-gradeserver: &gradeserver
  build: .
  restart: unless-stopped
  env_file: .env
  environment:
    DATABASE_URL: postgresql://gradeserver:${POSTGRES_PASSWORD:?choose one of letters and digits}@database/gradeserver
    REDIS_URL: redis://broker/0
    GRADESERVER_URL: ${GRADESERVER_URL:-http://localhost:8000}
    # Only this machine reaches the published port, so whatever comes in is your own proxy.
    GRADESERVER_PROXY: "*"
  # It also keeps the language model, which the workers download at their first start.
  volumes:
    - data:/data
  depends_on:
    database:
      condition: service_healthy
    broker:
      condition: service_started

services:
  web:
    <<: *gradeserver
    command: web
    ports:
      - 127.0.0.1:8000:8000
  worker:
    <<: *gradeserver
    command: worker
    healthcheck:
      disable: true
  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: gradeserver
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username gradeserver
      interval: 3s
      retries: 20
  broker:
    image: redis:7.2
    restart: unless-stopped

volumes:
  data:
  database:
