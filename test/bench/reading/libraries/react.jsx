/** One form from each of three React libraries. `window.state` is what the app believes. */
import * as Mui from '@mui/material'
import * as Radix from 'radix-ui'
import { useState } from 'react'
import { createRoot } from 'react-dom/client'
import ReactSelect from 'react-select'

const towns = ['Delft', 'Gouda', 'Utrecht', 'Utrecht Oost']
const choices = towns.map((town) => ({ value: town, label: town }))
const solid = { position: 'fixed', top: 40, left: 40, padding: 20, background: 'white' }

function MuiForm({ state, set }) {
  return (
    <>
      <Mui.TextField label="Name" value={state.name ?? ''} onChange={({ target }) => set({ name: target.value })} />
      <Mui.TextField
        select
        label="Town"
        sx={{ width: 200 }}
        value={state.town ?? ''}
        onChange={({ target }) => set({ town: target.value })}
      >
        {towns.map((town) => (
          <Mui.MenuItem key={town} value={town}>
            {town}
          </Mui.MenuItem>
        ))}
      </Mui.TextField>
      <Mui.Autocomplete
        options={towns}
        value={state.depot ?? null}
        onChange={(_, depot) => set({ depot })}
        renderInput={(props) => <Mui.TextField {...props} label="Depot" />}
      />
      <Mui.Autocomplete
        multiple
        options={towns}
        onChange={(_, stops) => set({ stops })}
        renderInput={(props) => <Mui.TextField {...props} label="Stops" />}
      />
      <Mui.FormControlLabel label="Gift" control={<Mui.Checkbox onChange={(_, gift) => set({ gift })} />} />
      <Mui.FormControlLabel label="Express" control={<Mui.Switch onChange={(_, express) => set({ express })} />} />
      <Mui.RadioGroup onChange={(_, by) => set({ by })}>
        {['Post', 'Bike'].map((by) => (
          <Mui.FormControlLabel key={by} label={by} value={by} control={<Mui.Radio />} />
        ))}
      </Mui.RadioGroup>
      <Mui.Slider aria-label="Tip" onChange={(_, tip) => set({ tip })} />
      <Mui.Tabs value={state.tab ?? 'Home'} onChange={(_, tab) => set({ tab })}>
        {['Home', 'Work'].map((tab) => (
          <Mui.Tab key={tab} label={tab} value={tab} />
        ))}
      </Mui.Tabs>
      <Mui.Button onClick={() => set({ asking: true })}>Save</Mui.Button>
      <Mui.Dialog open={!!state.asking}>
        <Mui.DialogTitle>Save this?</Mui.DialogTitle>
        <Mui.Button onClick={() => set({ asking: undefined, saved: true })}>Yes</Mui.Button>
      </Mui.Dialog>
    </>
  )
}

function RadixForm({ set }) {
  const { Select, Checkbox, Switch, RadioGroup, Tabs, Dialog } = Radix
  return (
    <>
      <Select.Root onValueChange={(town) => set({ town })}>
        <Select.Trigger aria-label="Town">
          <Select.Value placeholder="Choose" />
        </Select.Trigger>
        <Select.Portal>
          <Select.Content position="popper">
            {towns.map((town) => (
              <Select.Item key={town} value={town}>
                <Select.ItemText>{town}</Select.ItemText>
              </Select.Item>
            ))}
          </Select.Content>
        </Select.Portal>
      </Select.Root>
      <Checkbox.Root id="gift" onCheckedChange={(gift) => set({ gift })} />
      <label htmlFor="gift">Gift</label>
      <Switch.Root aria-label="Express" onCheckedChange={(express) => set({ express })} />
      <RadioGroup.Root onValueChange={(by) => set({ by })}>
        {['Post', 'Bike'].map((by) => (
          <RadioGroup.Item key={by} aria-label={by} value={by} />
        ))}
      </RadioGroup.Root>
      <Tabs.Root defaultValue="Home" onValueChange={(tab) => set({ tab })}>
        <Tabs.List>
          {['Home', 'Work'].map((tab) => (
            <Tabs.Trigger key={tab} value={tab}>
              {tab}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
      </Tabs.Root>
      <Dialog.Root>
        <Dialog.Trigger>Save</Dialog.Trigger>
        <Dialog.Portal>
          <Dialog.Overlay style={{ position: 'fixed', inset: 0 }} />
          <Dialog.Content style={solid}>
            <Dialog.Title>Save this?</Dialog.Title>
            <Dialog.Close onClick={() => set({ saved: true })}>Yes</Dialog.Close>
          </Dialog.Content>
        </Dialog.Portal>
      </Dialog.Root>
    </>
  )
}

const ReactSelectForm = ({ set }) => (
  <>
    <ReactSelect
      aria-label="Town"
      options={choices}
      isSearchable={false}
      onChange={({ value }) => set({ town: value })}
    />
    <ReactSelect
      aria-label="Depot"
      options={choices}
      menuPortalTarget={document.body}
      onChange={({ value }) => set({ depot: value })}
    />
    <ReactSelect
      aria-label="Stops"
      options={choices}
      isMulti
      onChange={(stops) => set({ stops: stops.map(({ value }) => value) })}
    />
  </>
)

function App() {
  const [state, setState] = useState({})
  const Form = { '/mui': MuiForm, '/radix': RadixForm, '/react-select': ReactSelectForm }[location.pathname]
  window.state = state
  return (
    <form>
      <Form state={state} set={(change) => setState((before) => ({ ...before, ...change }))} />
    </form>
  )
}

createRoot(document.querySelector('main')).render(<App />)
