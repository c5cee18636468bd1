FROM node:24-slim AS build
WORKDIR /pagehand
COPY . .
RUN npm ci && npm prune --omit=dev --ignore-scripts

FROM node:24-slim
COPY --from=build /pagehand/package.json /pagehand/package.json
COPY --from=build /pagehand/node_modules /pagehand/node_modules
COPY --from=build /pagehand/dist /pagehand/dist
RUN install -d -o node -g node -m 700 /data
USER node
VOLUME /data
EXPOSE 4000
HEALTHCHECK CMD ["node", "-e", "fetch('http://127.0.0.1:4000/healthz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["node", "/pagehand/dist/server/bin.js", "--config", "/config/pagehand.yaml", "--data", "/data", "--host", "0.0.0.0"]
CMD ["serve"]
