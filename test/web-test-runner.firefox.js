import { findFirefox } from './support/browsers.ts'
import config, { launcher } from './web-test-runner.config.js'

export default { ...config, browsers: [launcher({ browser: 'firefox', executablePath: findFirefox() })] }
