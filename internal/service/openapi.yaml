openapi: 3.1.0
info:
  title: skillcdr
  version: "1"
  summary: Vets AI agent skills, and serves signed, rebuilt copies of those that clear.
servers:
  - url: http://127.0.0.1:8750
security:
  - token: []

paths:
  /v1/scan:
    post:
      operationId: scan
      summary: Give the verdict on an upload, and store and sign nothing
      parameters:
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/source"
      requestBody: {$ref: "#/components/requestBodies/upload"}
      responses:
        "200": {$ref: "#/components/responses/judged"}
        "400": {$ref: "#/components/responses/malformed"}
        "401": {$ref: "#/components/responses/unauthorized"}
        "408": {$ref: "#/components/responses/slow"}
        "413": {$ref: "#/components/responses/large"}
        "422": {$ref: "#/components/responses/noSkill"}
        "429": {$ref: "#/components/responses/busy"}
        "503": {$ref: "#/components/responses/unavailable"}
  /v1/vet:
    post:
      operationId: vet
      summary: Judge an upload, keep it in quarantine, and sign and deliver it if it clears
      description: >-
        An upload that has arrived in full and is not refused is vetted even if the caller
        leaves or the service is killed. Sending it again is harmless.
      parameters:
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/source"
        - name: Prefer
          in: header
          description: With `respond-async`, the answer is 202 as soon as the upload is on disk.
          schema: {type: string}
      requestBody: {$ref: "#/components/requestBodies/upload"}
      responses:
        "200": {$ref: "#/components/responses/judged"}
        "202":
          description: The job is accepted.
          headers:
            Location: {required: true, description: Where its answer will be., schema: {type: string}}
          content:
            application/json: {schema: {$ref: "#/components/schemas/Job"}}
        "400": {$ref: "#/components/responses/malformed"}
        "401": {$ref: "#/components/responses/unauthorized"}
        "408": {$ref: "#/components/responses/slow"}
        "409": {$ref: "#/components/responses/undelivered"}
        "413": {$ref: "#/components/responses/large"}
        "422": {$ref: "#/components/responses/noSkill"}
        "429": {$ref: "#/components/responses/busy"}
        "500": {$ref: "#/components/responses/fault"}
        "503": {$ref: "#/components/responses/unavailable"}
  /v1/jobs/{id}:
    get:
      operationId: getJob
      summary: The answer to a job that was accepted with 202; it is kept for a day
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/judged"}
        "202":
          description: The job is not done yet.
          content:
            application/json: {schema: {$ref: "#/components/schemas/Job"}}
        "401": {$ref: "#/components/responses/unauthorized"}
        "404": {$ref: "#/components/responses/unknown"}
        "409": {$ref: "#/components/responses/undelivered"}
        "422": {$ref: "#/components/responses/noSkill"}
        "500": {$ref: "#/components/responses/fault"}
  /v1/skills/{digest}:
    get:
      operationId: getVerdict
      summary: The verdict on an input that has been vetted
      description: If the input came from several sources, a case that waits for review comes before the latest.
      parameters:
        - $ref: "#/components/parameters/digest"
      responses:
        "200":
          description: The result.
          content:
            application/json: {schema: {$ref: "#/components/schemas/Result"}}
        "400": {$ref: "#/components/responses/malformed"}
        "401": {$ref: "#/components/responses/unauthorized"}
        "404": {$ref: "#/components/responses/unknown"}
        "410":
          description: An operator has denied or revoked the input, as `error` says.
          content:
            application/json: {schema: {$ref: "#/components/schemas/Result"}}
        "500": {$ref: "#/components/responses/fault"}
  /v1/skills/{digest}/bundle:
    get:
      operationId: getBundle
      summary: The delivered folder, with its clearance inside
      parameters:
        - $ref: "#/components/parameters/digest"
      responses:
        "200":
          description: An archive with one folder, which `skillcdr verify` accepts.
          content:
            application/zip: {}
        "400": {$ref: "#/components/responses/malformed"}
        "401": {$ref: "#/components/responses/unauthorized"}
        "404": {$ref: "#/components/responses/unknown"}
        "500": {$ref: "#/components/responses/fault"}
  /v1/skills/{digest}/clearance:
    get:
      operationId: getClearance
      summary: The signed clearance of a delivered input
      parameters:
        - $ref: "#/components/parameters/digest"
      responses:
        "200": {$ref: "#/components/responses/signed"}
        "400": {$ref: "#/components/responses/malformed"}
        "401": {$ref: "#/components/responses/unauthorized"}
        "404": {$ref: "#/components/responses/unknown"}
        "500": {$ref: "#/components/responses/fault"}
  /v1/key:
    get:
      operationId: getKey
      summary: The public key
      responses:
        "200":
          description: The key that verifies clearances and the revocation list.
          content:
            application/x-pem-file: {}
        "401": {$ref: "#/components/responses/unauthorized"}
  /v1/revocations:
    get:
      operationId: getRevocations
      summary: The signed revocation list
      responses:
        "200": {$ref: "#/components/responses/signed"}
        "401": {$ref: "#/components/responses/unauthorized"}
        "500": {$ref: "#/components/responses/fault"}
  /v1/openapi.yaml:
    get:
      operationId: getDescription
      summary: This description
      responses:
        "200":
          description: The file.
          content:
            application/yaml: {}
        "401": {$ref: "#/components/responses/unauthorized"}
  /metrics:
    get:
      operationId: getMetrics
      summary: Counters for Prometheus
      responses:
        "200":
          description: The text format, version 0.0.4.
          content:
            text/plain: {}
        "401": {$ref: "#/components/responses/unauthorized"}
  /healthz:
    get:
      operationId: getHealth
      summary: Whether the process is alive
      security: []
      responses:
        "200": {$ref: "#/components/responses/ok"}
  /readyz:
    get:
      operationId: getReadiness
      summary: Whether work can be done
      security: []
      responses:
        "200": {$ref: "#/components/responses/ok"}
        "503": {$ref: "#/components/responses/unavailable"}

components:
  securitySchemes:
    token: {type: http, scheme: bearer}

  parameters:
    name:
      name: name
      in: query
      description: The file's name. It names a skill whose front matter and folder do not.
      schema: {type: string, maxLength: 255}
    source:
      name: source
      in: query
      description: >-
        What stays the same from one version of the skill to the next. An upload is judged as an
        update of the last one that was delivered from its source. It is a label, and is never fetched.
      schema: {type: string, maxLength: 255, pattern: "^[A-Za-z0-9._@/:-]*$"}
    digest:
      name: digest
      in: path
      required: true
      description: The `digest` of a result.
      schema: {$ref: "#/components/schemas/Digest"}

  requestBodies:
    upload:
      required: true
      description: A zip, tar or tar.gz archive, which is known by its content, or one Markdown file.
      content:
        application/octet-stream: {}
        text/markdown: {}

  headers:
    retry: {required: true, description: Seconds to wait., schema: {type: integer}}

  responses:
    judged:
      description: One result for one skill. For several, a result on each line, the worst verdict first.
      headers:
        Skillcdr-Stray-Files:
          description: How many files of the archive belong to no skill, and were not examined.
          schema: {type: integer}
      content: &results
        application/json: {schema: {$ref: "#/components/schemas/Result"}}
        application/x-ndjson: {schema: {$ref: "#/components/schemas/Result"}}
    undelivered:
      description: As for 200, but a skill could not be stored or delivered, as its `error` says.
      content: *results
    signed:
      description: A Sigstore bundle.
      content:
        application/json: {schema: {type: object, required: [mediaType, dsseEnvelope]}}
    ok:
      description: It is.
      content:
        text/plain: {}
    malformed:
      description: A parameter or the body is malformed.
      content: &error
        application/json: {schema: {$ref: "#/components/schemas/Error"}}
    unauthorized: {description: The token is missing or wrong., content: *error}
    unknown: {description: There is no such thing to serve., content: *error}
    slow: {description: The upload stalled or was too slow., content: *error}
    large: {description: The upload is larger than the policy's `bundle_bytes`., content: *error}
    noSkill: {description: "The upload holds no skill, or a part that cannot be searched. Nothing was judged.", content: *error}
    fault: {description: The service failed., content: *error}
    busy:
      description: The queue is full. The upload was not accepted.
      headers:
        Retry-After: {$ref: "#/components/headers/retry"}
      content: *error
    unavailable:
      description: The service is stopping, or has lost its NATS server.
      headers:
        Retry-After: {$ref: "#/components/headers/retry"}
      content: *error

  schemas:
    Digest: {type: string, pattern: "^[0-9a-f]{64}$"}
    Strings: {type: array, items: {type: string}}
    Error:
      type: object
      required: [error]
      properties:
        error: {type: string}
    Job:
      type: object
      required: [job]
      properties:
        job: {type: string}
    Result:
      description: The object that `--format jsonl` prints. Its strings may come from a hostile skill.
      type: object
      required: [source, name, digest, verdict, findings, removed, capabilities, lines]
      properties:
        source: {type: string}
        name: {type: string}
        digest: {$ref: "#/components/schemas/Digest"}
        verdict: {enum: [cleared, held, rejected]}
        incomplete: {type: boolean, description: A limit or a crash kept some of the skill from being read.}
        needs_rebuild: {type: boolean, description: The original holds something that could run or instruct unseen.}
        findings: {type: array, items: {$ref: "#/components/schemas/Finding"}}
        removed: {type: array, items: {$ref: "#/components/schemas/Removal"}}
        capabilities: {type: object, additionalProperties: {type: array}}
        lines:
          type: object
          required: [safe, suspicious, malicious]
          additionalProperties: {type: integer}
        exceptions: {type: array, items: {type: object}}
        unrebuilt: {$ref: "#/components/schemas/Strings"}
        nested: {$ref: "#/components/schemas/Strings"}
        outside: {$ref: "#/components/schemas/Strings"}
        unchecked: {$ref: "#/components/schemas/Strings"}
        delivered: {type: string, description: The folder on the service's volume.}
        error: {type: string, description: Why the skill could not be stored or delivered.}
        approved_by: {type: string}
        displaced: {type: string}
    Finding:
      type: object
      required: [rule, severity, file, line, message, techniques]
      properties:
        rule: {type: string}
        severity: {enum: [note, low, medium, high, critical]}
        file: {type: string}
        line: {type: integer}
        message: {type: string}
        techniques: {$ref: "#/components/schemas/Strings"}
        category: {type: string}
        excerpt: {type: string}
        fix: {type: string}
        chain: {type: array, items: {type: object}}
        excepted: {type: boolean}
    Removal:
      type: object
      required: [file, line, kind, bytes]
      properties:
        file: {type: string}
        line: {type: integer}
        kind: {type: string}
        bytes: {type: integer}
        active: {type: boolean}
