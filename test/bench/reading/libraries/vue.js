/** A form from Element Plus. `window.state` is what the app believes. */
import ElementPlus from 'element-plus'
import css from 'element-plus/dist/index.css?inline'
import { createApp, reactive } from 'vue/dist/vue.esm-bundler.js'

const towns = ['Delft', 'Gouda', 'Utrecht', 'Utrecht Oost']
const options = '<el-option v-for="town in towns" :value="town" />'
const template = `<el-form>
  <el-form-item label="Name"><el-input v-model="state.name" /></el-form-item>
  <el-form-item label="Town"><el-select v-model="state.town">${options}</el-select></el-form-item>
  <el-form-item label="Depot"><el-select v-model="state.depot" filterable>${options}</el-select></el-form-item>
  <el-form-item label="Stops"><el-select v-model="state.stops" multiple>${options}</el-select></el-form-item>
  <el-form-item label="Tip"><el-input-number v-model="state.tip" /></el-form-item>
  <el-form-item label="Day"><el-date-picker v-model="state.day" value-format="YYYY-MM-DD" /></el-form-item>
  <el-form-item label="Express"><el-switch v-model="state.express" /></el-form-item>
  <el-checkbox v-model="state.gift">Gift</el-checkbox>
  <el-radio-group v-model="state.by"><el-radio v-for="by in ['Post', 'Bike']" :value="by">{{ by }}</el-radio></el-radio-group>
  <el-tabs v-model="state.tab"><el-tab-pane v-for="tab in ['Home', 'Work']" :label="tab" :name="tab" /></el-tabs>
  <el-button @click="view.asking = true">Save</el-button>
  <el-dialog v-model="view.asking" title="Save this?">
    <el-button @click="view.asking = false; state.saved = true">Yes</el-button>
  </el-dialog>
</el-form>`

window.state = reactive({ tab: 'Home' })
document.head.append(Object.assign(document.createElement('style'), { textContent: css }))
createApp({ template, setup: () => ({ towns, state: window.state, view: reactive({}) }) })
  .use(ElementPlus)
  .mount('main')
