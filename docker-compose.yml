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
