name: Handoff
