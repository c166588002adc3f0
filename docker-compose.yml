services:
  daedalus:
    build: .
    command: ["daedalus", "--host", "0.0.0.0", "--maze", "prim"]
    environment:
      PORT: "8013"
    ports:
      - "127.0.0.1:8013:8013"
    healthcheck:
      test: ["CMD-SHELL", "curl --fail --silent --noproxy '*' http://127.0.0.1:$$PORT/healthz"]
      interval: 2s
      timeout: 2s
      retries: 15

  icarus:
    build: .
    command: ["icarus", "--ia", "samedirection", "--times", "500"]
    environment:
      LABYRINTH_URL: "http://daedalus:8013"
    depends_on:
      daedalus:
        condition: service_healthy

  # The public ladder: docker compose --profile ladder up ladder worker
  # It needs the line LADDER_DATABASE_PASSWORD='...' in a file .env beside this one.
  ladder:
    profiles: [ladder]
    build: { context: ., target: ladder }
    command: ["arena", "serve", "--host", "0.0.0.0", "--data", "/data", "--workers", "0"]
    environment: &database
      LABYRINTH_DATABASE: "postgres://ladder@postgres/ladder"
      # Not in the URL, where some characters would need escaping.
      PGPASSWORD: &password "${LADDER_DATABASE_PASSWORD:-}"
    ports:
      - "127.0.0.1:8080:8080"
    volumes:
      - ladder-settings:/data
    healthcheck:
      test: ["CMD-SHELL", "curl --fail --silent --noproxy '*' http://127.0.0.1:8080/healthz"]
      interval: 2s
      timeout: 2s
      retries: 30
    depends_on:
      postgres:
        condition: service_healthy
    restart: unless-stopped

  worker:
    profiles: [ladder]
    build: { context: ., target: ladder }
    command: ["arena", "worker", "--data", "/data"]
    environment: *database
    # A sandbox that is killed leaves its first process to process 1, which must collect it.
    init: true
    deploy:
      replicas: 2
    # Docker's own profiles forbid the namespaces that the sandbox is made of.
    security_opt: ["seccomp=unconfined", "apparmor=unconfined", "systempaths=unconfined"]
    depends_on:
      ladder:
        condition: service_healthy
    restart: unless-stopped

  postgres:
    profiles: [ladder]
    image: postgres:17
    environment:
      POSTGRES_USER: ladder
      POSTGRES_PASSWORD: *password
    volumes:
      - ladder-database:/var/lib/postgresql/data
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "ladder"]
      interval: 2s
      timeout: 2s
      retries: 30
    depends_on:
      check-that-LADDER_DATABASE_PASSWORD-is-set:
        condition: service_completed_successfully
    restart: unless-stopped

  # ${VARIABLE:?} would stop the game too, since compose fills in the variables of every profile.
  # The name is the message: compose shows it when the check fails, but does not show the output.
  check-that-LADDER_DATABASE_PASSWORD-is-set:
    profiles: [ladder]
    image: debian:bookworm-slim
    command: ["sh", "-c", ": $${LADDER_DATABASE_PASSWORD:?set it in the file .env}"]
    environment:
      LADDER_DATABASE_PASSWORD: *password
    network_mode: none

volumes:
  ladder-settings:
  ladder-database:
