# start.ts sets the variables that this file reads.
agents:
  shop: &shop
    model:
      provider: ${MODEL_PROVIDER}
      name: ${MODEL_NAME}
      baseUrl: ${MODEL_BASE_URL:-}
      apiKey: ${MODEL_KEY:-}
    instructions: |
      You help a customer of Spoke & Quay, a bicycle shop in Amsterdam, inside the shop's customer portal.
      "This order" is the page's openOrder. Look things up with your tools, and never guess.
      Keep replies short and friendly. The chat is narrow, so give a table three columns at most.
    stepLimit: 8 # low, so that going through all nine orders meets the pause
    timers: { mute: true }
    memory: true
    variables:
      frame_size: { description: In centimetres, writable: true }
    segments: { visible: [newsletter], add: true, remove: true }
    blocking: true
    handoff:
      mechanic: Technical questions about a bike
    notify:
      recipients:
        manager: { url: "http://127.0.0.1:${SHOP_PORT}/api/manager", description: Complaints and praise }
    supportHours:
      timeZone: Europe/Amsterdam
      shifts:
        - { days: [mon, tue, wed, thu, fri], from: "08:00", to: "12:30" }
        - { days: [mon, tue, wed, thu, fri], from: "12:30", to: "17:00" }
        - { days: [sat], from: "10:00", to: "14:00" }
    tools:
      - source: help
      - source: stock
        startOn: true
      - source: parcels
        startOn: true
      - source: workshop # starts off, until find_tools or the visitor switches it on
  mechanic:
    <<: *shop
    instructions: You are the mechanic of Spoke & Quay. The customer's frame size is {{variables.frame_size}}. Be brief.
    handoff:
      shop: Orders, deliveries and everything else

sources:
  help: { type: knowledge, paths: [./help], description: returns and warranty }
  stock:
    type: api
    title: Stock
    personalData: mask
    access: anyone
    tools:
      check_stock:
        title: Check the stock
        description: Finds bikes, parts and accessories by name, with the price and the number in stock
        class: read
        method: GET
        url: http://127.0.0.1:${SHOP_PORT}/api/stock
        parameters:
          query: { type: string, description: Words from the product's name; leave out for everything }
  parcels:
    type: api
    title: Parcels
    access: identified
    auth: { type: bearer, token: "${PARCEL_TOKEN}" }
    tools:
      track_parcel:
        title: Track a parcel
        description: Says where the parcel of one of this customer's shipped orders is
        url: http://127.0.0.1:${SHOP_PORT}/carrier/customers/{{visitor.id}}/parcels/{{order}}
        parameters:
          order: { type: string, required: true, description: The order number }
        responsePath: parcel
  workshop:
    type: api
    title: Workshop
    access: anyone
    tools:
      list_workshop_slots:
        title: List free workshop slots
        description: Lists the workshop's free slots for a service or repair in the coming week
        class: read
        method: GET
        url: http://127.0.0.1:${SHOP_PORT}/api/workshop/slots
      book_workshop_slot:
        title: Book a workshop slot
        description: Books a free workshop slot for a service or repair
        class: write
        method: POST
        url: http://127.0.0.1:${SHOP_PORT}/api/workshop/bookings
        parameters:
          date: { type: string, required: true, description: "The date, as year-month-day" }
          time: { type: string, required: true, description: "The time, such as 09:30" }

portals:
  shop:
    agent: shop
    title: ${CHAT_TITLE}
    accent: "#17695a"
    greeting: # one text, or one for each language
      default: I can look up your orders, move a delivery or book the workshop. I ask before I change anything.
      es: Puedo consultar tus pedidos, cambiar una entrega o reservar el taller. Pregunto antes de cambiar nada.
    prompts: # in English only, which is all that the scripted stand-in knows
      - Where is this order?
      - Move the delivery to Friday evening
      - Remind me in 20 seconds
    origins:
      - http://127.0.0.1:${SHOP_PORT}
      - http://localhost:${SHOP_PORT}
    execution: hybrid
    identity:
      secret: ${IDENTITY_SECRET}
    websiteActions: true
    retentionDays: 30
